-- Run this in the target's database as an administrator. Running it again is harmless.
BEGIN;
SET LOCAL client_min_messages = warning;

-- okayed's own login has no rights to your tables, and inherits none. Give it a password with
-- psql's \password.
DO $$$$ BEGIN CREATE ROLE $login LOGIN NOINHERIT; EXCEPTION WHEN duplicate_object THEN END $$$$;
GRANT USAGE ON SCHEMA $schema TO $login;

-- One row for each write, made in the write's own transaction.
CREATE TABLE IF NOT EXISTS $schema.okayed_receipts (
    proposal_id text PRIMARY KEY,
    serial bigint NOT NULL UNIQUE,
    undoes bigint UNIQUE,
    login text NOT NULL DEFAULT current_user,
    document text NOT NULL,
    record text NOT NULL
);

-- Only okayed reads receipts. A person's role adds one only through okayed, and can't name
-- another as its author. Nobody is granted the right to change or remove one.
REVOKE ALL ON $schema.okayed_receipts FROM PUBLIC;
GRANT SELECT ON $schema.okayed_receipts TO $login;
GRANT INSERT (proposal_id, serial, undoes, document, record) ON $schema.okayed_receipts TO PUBLIC;
ALTER TABLE $schema.okayed_receipts ENABLE ROW LEVEL SECURITY;
DROP POLICY IF EXISTS okayed_reads ON $schema.okayed_receipts;
CREATE POLICY okayed_reads ON $schema.okayed_receipts FOR SELECT TO $login USING (true);
DROP POLICY IF EXISTS okayed_adds ON $schema.okayed_receipts;
CREATE POLICY okayed_adds ON $schema.okayed_receipts FOR INSERT
    WITH CHECK (session_user = $login_text AND login = current_user);

-- For each person, and each channel's audience: GRANT their_role TO $login;
${grants}COMMIT;
