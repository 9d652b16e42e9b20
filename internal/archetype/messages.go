package archetype

import (
	"slices"
	"strings"
)

// setMessages makes a message for all the assignment's default one, which Azure shows where a reference has none.
func (r *resolver) setMessages(d *draft, parts []part[string]) {
	for _, p := range parts {
		p.key = r.partReferenceID(d, p)
		before := len(d.Messages)
		d.Messages = slices.DeleteFunc(d.Messages, func(m Message) bool { return p.key == allParts || strings.EqualFold(m.ReferenceID, p.key) })
		recordPart(r, &d.provenance.Messages, p, len(d.Messages) < before, "")
		switch {
		case p.remove:
		case p.key == allParts:
			d.Messages = append(d.Messages, Message{Content: p.value})
		default:
			d.Messages = append(d.Messages, Message{Content: p.value, ReferenceID: p.key})
		}
		d.messagesAt = p.at
	}
}

func (r *resolver) finishMessages(d *draft) {
	if definition := d.target.definition; len(d.Messages) > 0 && definition != nil && !slices.Contains(resourceManagerModes, definition.mode) {
		r.problems.Warnf(d.messagesAt, "The non-compliance messages are not deployed: Azure takes none for a definition of the mode %s.", definition.mode)
		d.Messages = []Message{}
	}
	verb := "should"
	if d.Enforce {
		verb = "must"
	}
	for i := range d.Messages {
		d.Messages[i].Content = strings.ReplaceAll(d.Messages[i].Content, "{enforcementMode}", verb)
	}
}
