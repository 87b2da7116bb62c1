CREATE TABLE wallets (id INT PRIMARY KEY, balance DECIMAL(19,4) NOT NULL, CHECK (balance >= 0));
CREATE TABLE entries (id BIGINT AUTO_INCREMENT PRIMARY KEY, wallet INT NOT NULL, amount DECIMAL(19,4) NOT NULL, idem VARBINARY(16) NOT NULL, posted BOOL NOT NULL DEFAULT FALSE, UNIQUE KEY idem (idem), FOREIGN KEY (wallet) REFERENCES wallets (id));
INSERT INTO wallets VALUES (1, 100), (2, 50), (3, 0);
INSERT INTO entries (wallet, amount, idem) VALUES (1, -10.5, 'k1'), (2, 10.5, 'k2'), (1, -1, 'k5');

A: BEGIN;
A: WITH due AS (SELECT wallet, SUM(amount) AS total FROM entries WHERE NOT posted GROUP BY wallet) UPDATE wallets w JOIN due ON due.wallet = w.id SET w.balance = w.balance + due.total;
--   + A entries IS
--   + A entries.PRIMARY S,REC_NOT_GAP 1
--   + A entries.PRIMARY S,REC_NOT_GAP 2
--   + A entries.PRIMARY S,REC_NOT_GAP 3
--   + A entries.wallet S 1, 1
--   + A entries.wallet S 1, 3
--   + A entries.wallet S 2, 2
--   + A entries.wallet S supremum pseudo-record
--   + A wallets IX
--   + A wallets.PRIMARY X 1
--   + A wallets.PRIMARY X 2
--   + A wallets.PRIMARY X 3
--   + A wallets.PRIMARY X supremum pseudo-record
B: BEGIN;
B: INSERT INTO entries (wallet, amount, idem) VALUES (3, 5, 'k3');
--   = waiting
--   + B entries IX
--   + B waits for A
--   + B wallets IS
--   + B wallets.PRIMARY S,REC_NOT_GAP 3 WAITING
A: UPDATE entries SET posted = TRUE WHERE posted IS FALSE;
--   = affected 3
--   = B resumes: error 1213
--   - B entries IX
--   - B waits for A
--   - B wallets IS
--   - B wallets.PRIMARY S,REC_NOT_GAP 3 WAITING
--   + A entries IX
--   + A entries.PRIMARY X 1
--   + A entries.PRIMARY X 2
--   + A entries.PRIMARY X 3
--   + A entries.PRIMARY X supremum pseudo-record
A: COMMIT;
--   - A entries IS
--   - A entries IX
--   - A entries.PRIMARY S,REC_NOT_GAP 1
--   - A entries.PRIMARY S,REC_NOT_GAP 2
--   - A entries.PRIMARY S,REC_NOT_GAP 3
--   - A entries.PRIMARY X 1
--   - A entries.PRIMARY X 2
--   - A entries.PRIMARY X 3
--   - A entries.PRIMARY X supremum pseudo-record
--   - A entries.wallet S 1, 1
--   - A entries.wallet S 1, 3
--   - A entries.wallet S 2, 2
--   - A entries.wallet S supremum pseudo-record
--   - A wallets IX
--   - A wallets.PRIMARY X 1
--   - A wallets.PRIMARY X 2
--   - A wallets.PRIMARY X 3
--   - A wallets.PRIMARY X supremum pseudo-record
B: INSERT INTO entries (wallet, amount, idem) VALUES (3, 5, 'k2');
--   = error 1062
B: (SELECT id, balance FROM wallets WHERE id = 2 FOR UPDATE) UNION ALL (SELECT id, balance FROM wallets WHERE id = 1 FOR SHARE) ORDER BY id;
--   = rows ["1","88.5000"] ["2","60.5000"]
B: UPDATE wallets SET balance = balance - 500 WHERE id = 2;
--   = error 3819
