CREATE TABLE `order lines` (id INT PRIMARY KEY, sku VARCHAR(20) NOT NULL, note VARCHAR(40), UNIQUE KEY `by sku` (sku));
INSERT INTO `order lines` VALUES (1, 'bolt', NULL);

A: BEGIN;
B: BEGIN;
A: DELETE FROM `order lines` WHERE sku = 'nut';
B: DELETE FROM `order lines` WHERE sku = 'screw';
A: INSERT INTO `order lines`
   VALUES (2, 'nut', 'two\nlines');
B: INSERT INTO `order lines` VALUES (3, 'screw', '*** (1) TRANSACTION:');
