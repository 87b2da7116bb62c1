import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from decimal import Decimal

import pymysql

host, port, user, password, database = sys.argv[1:]
a, b = (pymysql.connect(host=host, port=int(port), user=user, password=password, database=database) for _ in range(2))


def run(client, sql, *args):
    cursor = client.cursor()
    cursor.execute(sql, args)
    return cursor


def take(client, item):
    try:
        return run(client, "UPDATE items SET stock = stock + 1 WHERE id = %s", item).rowcount
    except pymysql.OperationalError as error:
        return error.args[0]


item = ("it's 😀", Decimal("1.50"), 0.25, datetime(2027, 2, 3, 4, 5, 6, 789000), b"\x00\xff")
insert = "INSERT INTO items (name, price, weight, made, data) VALUES (%s, %s, %s, %s, %s)"
assert not a.get_autocommit()
assert run(a, insert, *item).lastrowid == 1
assert run(a, insert, "other", None, None, None, None).lastrowid == 2
assert run(b, "SELECT * FROM items").fetchall() == ()
a.commit()
b.rollback()
assert run(b, "SELECT * FROM items WHERE id = 1").fetchall() == ((1, *item, 0),)

assert [take(a, 1), take(b, 2)] == [1, 1]
with ThreadPoolExecutor() as threads:
    assert sorted(threads.map(take, [a, b], [2, 1])) == [1, 1213]
a.commit()
b.commit()
a.ping(reconnect=False)
assert run(a, "SELECT SUM(stock) FROM items").fetchone() == (Decimal(2),)
print("ok")
