<?php
[, $host, $port, $user, $password, $database] = $argv;
$connect = fn (bool $emulate) => new PDO("mysql:host=$host;port=$port;dbname=$database;charset=utf8mb4", $user, $password, [PDO::ATTR_EMULATE_PREPARES => $emulate]);
[$a, $b] = [$connect(false), $connect(true)];

function same($want, $got): void
{
    if ($want !== $got) {
        throw new Exception(var_export($got, true) . ' is not ' . var_export($want, true));
    }
}

function run(PDO $client, string $sql, ...$args): PDOStatement|int
{
    try {
        $statement = $client->prepare($sql);
        $statement->execute($args);
        return $statement;
    } catch (PDOException $error) {
        return $error->errorInfo[1];
    }
}

$item = ["it's 😀", '1.50', 0.25, '2027-02-03 04:05:06.789', "\x00\xff"];
$insert = 'INSERT INTO items (name, price, weight, made, data) VALUES (?, ?, ?, ?, ?)';
run($a, $insert, ...$item);
same('1', $a->lastInsertId());
run($b, $insert, 'other', null, null, null, null);
same('2', $b->lastInsertId());
same(1062, run($a, $insert, ...$item));
foreach ([$a, $b] as $client) {
    same([[1, ...$item, 0]], run($client, 'SELECT * FROM items WHERE id = ?', 1)->fetchAll(PDO::FETCH_NUM));
    same(['items'], run($client, 'SHOW TABLES')->fetchAll(PDO::FETCH_COLUMN));
}

$a->beginTransaction();
same(1, run($a, 'UPDATE items SET stock = 5 WHERE id = ?', 1)->rowCount());
same(true, $a->inTransaction());
same(3572, run($b, 'SELECT * FROM items WHERE id = 1 FOR UPDATE NOWAIT'));
same([2], run($b, 'SELECT id FROM items FOR UPDATE SKIP LOCKED')->fetchAll(PDO::FETCH_COLUMN));
$a->commit();
same(false, $a->inTransaction());
same(5, run($b, 'SELECT stock FROM items WHERE id = 1 FOR UPDATE')->fetchColumn());
echo "ok\n";
