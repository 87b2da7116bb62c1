SELECT CONCAT_WS('|', id, email, name, HEX(token), flags + 0, born, since, settings, domain, secret) FROM customers ORDER BY id;
SELECT CONCAT_WS('|', customer, position, state, tags, price, weight, took, HEX(note), HEX(picture), made, changed) FROM `order lines` ORDER BY customer;
