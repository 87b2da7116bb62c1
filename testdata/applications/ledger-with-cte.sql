CREATE TABLE wallets (id INT PRIMARY KEY, balance DECIMAL(19,4) NOT NULL, CHECK (balance >= 0));
CREATE TABLE entries (id BIGINT AUTO_INCREMENT PRIMARY KEY, wallet INT NOT NULL, amount DECIMAL(19,4) NOT NULL, idem VARBINARY(16) NOT NULL, posted BOOL NOT NULL DEFAULT FALSE, UNIQUE KEY idem (idem), FOREIGN KEY (wallet) REFERENCES wallets (id));
INSERT INTO wallets VALUES (1, 100), (2, 50), (3, 0);
INSERT INTO entries (wallet, amount, idem) VALUES (1, -10.5, 'k1'), (2, 10.5, 'k2'), (1, -1, 'k5');

A: BEGIN;
A: WITH due AS (SELECT wallet, SUM(amount) AS total FROM entries WHERE NOT posted GROUP BY wallet) UPDATE wallets w JOIN due ON due.wallet = w.id SET w.balance = w.balance + due.total;
B: BEGIN;
B: INSERT INTO entries (wallet, amount, idem) VALUES (3, 5, 'k3');
A: UPDATE entries SET posted = TRUE WHERE posted IS FALSE;
A: COMMIT;
B: INSERT INTO entries (wallet, amount, idem) VALUES (3, 5, 'k2');
B: (SELECT id, balance FROM wallets WHERE id = 2 FOR UPDATE) UNION ALL (SELECT id, balance FROM wallets WHERE id = 1 FOR SHARE) ORDER BY id;
B: UPDATE wallets SET balance = balance - 500 WHERE id = 2;
