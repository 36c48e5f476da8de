"""ERPNext as a target, reached through its REST API as each person."""
