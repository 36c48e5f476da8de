"""What people read: the cards, forms and pages that every chat platform draws."""
