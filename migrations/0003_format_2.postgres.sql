-- Format 2. After this script, and in its transaction, the server rewrites every row.

-- Only a head of format 1 begins with four zero bytes, and every write changes a head. So an older
-- server that was left running waits for the upgrade, and can store nothing after it.
ALTER TABLE heads ADD CONSTRAINT needs_a_newer_freshet
  CHECK (substring(value FOR 4) <> '\x00000000') NOT VALID;

-- The lock of the idempotency tokens becomes 256, one for each first byte of a token's key.
DELETE FROM heads WHERE table_id = 'tokens';
INSERT INTO heads
  SELECT 'tokens-' || lpad(to_hex(stripe), 2, '0'), '', '' FROM generate_series(0, 255) stripe;
