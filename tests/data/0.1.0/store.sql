PRAGMA application_id = 1752658807;
PRAGMA user_version = 1;
CREATE TABLE rows (key TEXT PRIMARY KEY, row TEXT);
INSERT INTO rows VALUES ('a key', '{"curve": "B-163", "status": "ok", "cycles": 535}');
