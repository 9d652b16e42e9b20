package rbac

import (
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

// intent is what one resource's plan does with an assignment that it has in state.
type intent int

const (
	keeps intent = iota
	undecided
	givesUp
)

func (p *assignmentPlan) intent() intent {
	switch {
	case len(p.changed) > 0:
		return givesUp
	case attribute.Known(p.Planned, "id"):
		return keeps
	}
	return undecided
}

// checkHolders stops one resource from deleting an assignment that another has in state too, as after an import. The
// apply cannot catch that, since Terraform does not call on a resource that is unchanged.
func (p *assignmentPlan) checkHolders(own intent) {
	p.declare(p.old.Name, own)
	for _, id := range p.prior.Leftovers {
		if leftover, err := parseAssignmentID(id); err == nil {
			p.declare(leftover.Name, givesUp)
		}
	}
}

func (p *assignmentPlan) declare(name string, own intent) {
	summary := "Two resources hold role assignment " + name
	const wayOut = "Take the resource that should give it up out of state, with terraform state rm or a removed block that has destroy = false. To find both, search the output of terraform show for the name."
	for _, other := range p.service.recordIntent(name, own) {
		switch {
		case own == undecided || other == undecided:
			p.Warn(summary, report.Paragraphs("If the apply changes one and not the other, it deletes the assignment, and the other's access with it.", wayOut))
		case own != other:
			p.Fail("id", summary, report.Paragraphs("This plan deletes the assignment for one of them, while the other is still configured to have it.", wayOut))
		}
	}
}

// recordIntent returns the intents that other resources have declared so far.
func (s *service) recordIntent(name string, own intent) []intent {
	s.mu.Lock()
	defer s.mu.Unlock()
	others := s.intents[name]
	s.intents[name] = append(others[:len(others):len(others)], own)
	return others
}
