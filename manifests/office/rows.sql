-- Invented rows for the office's database.

INSERT INTO tasks (title, assignee, priority) VALUES
    ('Renew the food hygiene certificate', 'manager', 'high'),
    ('Photograph the new cake counter', 'clerk', 'normal');

INSERT INTO clients (name, email, since) VALUES
    ('Larkspur Dental', 'office@larkspur.example', '2025-03-10');

INSERT INTO leads (company, email, status, client_id) VALUES
    ('Larkspur Dental', 'office@larkspur.example', 'won', 1),
    ('Harbour Architects', 'studio@harbour.example', 'open', NULL),
    ('Millbrook Library', 'events@millbrook.example', 'open', NULL),
    ('Tern Cycles', 'hello@tern.example', 'lost', NULL);

INSERT INTO posts (title, body, status, publish_at, reading_minutes) VALUES
    ('We now cater', 'Lunch for up to forty, at your door.', 'published', '2025-02-03 09:00:00', 1);

INSERT INTO email_templates (name, subject, body, enabled) VALUES
    ('Welcome', 'Thank you for choosing us', 'Your first order is on its way.', true);
