package lifecycle

// Subject names the object in a summary: the one in state, or else the one that is planned.
func (c *Change[T]) Subject() string {
	if c.Creating() {
		return c.resource.describe(c.Store, c.After())
	}
	return c.resource.describe(c.Store, c.Before())
}
