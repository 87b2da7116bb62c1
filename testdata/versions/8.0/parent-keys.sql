-- From 8.4, a foreign key must refer to a whole unique key.
CREATE TABLE p (id INT PRIMARY KEY, k INT, KEY k (k));

A: CREATE TABLE c (id INT PRIMARY KEY, k INT, FOREIGN KEY (k) REFERENCES p (k));
