CREATE TABLE stock (warehouse SMALLINT UNSIGNED NOT NULL, sku VARCHAR(20) CHARACTER SET ascii NOT NULL, qty INT UNSIGNED NOT NULL, PRIMARY KEY (warehouse, sku), KEY sku (sku));
CREATE TABLE cart_lines (cart INT NOT NULL, sku VARCHAR(20) CHARACTER SET ascii NOT NULL, qty INT NOT NULL, PRIMARY KEY (cart, sku));
INSERT INTO stock VALUES (1, 'BOLT', 10), (1, 'NUT', 1), (1, 'SCREW', 5), (2, 'BOLT', 4), (2, 'NUT', 9), (2, 'WASHER', 3);
INSERT INTO cart_lines VALUES (7, 'BOLT', 2), (7, 'NUT', 2), (8, 'NUT', 1), (8, 'SCREW', 1);

A: BEGIN;
B: BEGIN;
A: UPDATE stock s INNER JOIN cart_lines c ON c.sku = s.sku SET s.qty = s.qty - c.qty WHERE c.cart = 7 AND s.warehouse = 1;
--   = error 1690
--   + A cart_lines IS
--   + A cart_lines.PRIMARY S 7, 'BOLT'
--   + A cart_lines.PRIMARY S 7, 'NUT'
--   + A stock IX
--   + A stock.PRIMARY X,REC_NOT_GAP 1, 'BOLT'
--   + A stock.PRIMARY X,REC_NOT_GAP 1, 'NUT'
B: UPDATE stock SET qty = GREATEST(CAST(qty AS SIGNED) - 1, 0) WHERE (warehouse, sku) IN ((1, 'SCREW'), (1, 'NUT'));
--   = waiting
--   + B stock IX
--   + B stock.PRIMARY X,REC_NOT_GAP 1, 'NUT' WAITING
--   + B waits for A
A: SELECT SUM(qty) FROM stock WHERE sku = 'SCREW' FOR UPDATE;
--   = rows ["5"]
--   + A stock.PRIMARY X,REC_NOT_GAP 1, 'SCREW'
--   + A stock.sku X 'SCREW', 1
--   + A stock.sku X,GAP 'WASHER', 2
A: COMMIT;
--   = B resumes: affected 2
--   - A cart_lines IS
--   - A cart_lines.PRIMARY S 7, 'BOLT'
--   - A cart_lines.PRIMARY S 7, 'NUT'
--   - A stock IX
--   - A stock.PRIMARY X,REC_NOT_GAP 1, 'BOLT'
--   - A stock.PRIMARY X,REC_NOT_GAP 1, 'NUT'
--   - A stock.PRIMARY X,REC_NOT_GAP 1, 'SCREW'
--   - A stock.sku X 'SCREW', 1
--   - A stock.sku X,GAP 'WASHER', 2
--   - B stock.PRIMARY X,REC_NOT_GAP 1, 'NUT' WAITING
--   - B waits for A
--   + B stock.PRIMARY X,REC_NOT_GAP 1, 'NUT'
--   + B stock.PRIMARY X,REC_NOT_GAP 1, 'SCREW'
B: COMMIT;
--   - B stock IX
--   - B stock.PRIMARY X,REC_NOT_GAP 1, 'NUT'
--   - B stock.PRIMARY X,REC_NOT_GAP 1, 'SCREW'
