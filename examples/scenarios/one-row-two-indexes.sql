-- Two single statements can deadlock, because each locks a row and its index entry one after the other.
CREATE TABLE orders (id INT PRIMARY KEY, order_no VARCHAR(16) NOT NULL, status INT NOT NULL, note VARCHAR(16), UNIQUE KEY uk_no (order_no), KEY idx_status (status));
INSERT INTO orders VALUES (1, 'A001', 0, NULL), (2, 'A002', 5, NULL), (3, 'A003', 7, NULL), (4, 'A004', 9, NULL);

A: UPDATE orders SET status = 8 WHERE order_no = 'A001';
B: UPDATE orders SET note = 'late' WHERE status = 0;
