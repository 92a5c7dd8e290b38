-- Format 2. After this script, and in its transaction, the server rewrites every row.

-- The lock of the idempotency tokens becomes 256, one for each first byte of a token's key.
DELETE FROM heads WHERE table_id = 'tokens';
WITH RECURSIVE stripes (stripe) AS (SELECT 0 UNION ALL SELECT stripe + 1 FROM stripes LIMIT 256)
INSERT INTO heads SELECT printf('tokens-%02x', stripe), x'', x'' FROM stripes;
