const assert = require('node:assert/strict');
const mysql = require('mysql2/promise');

async function main([host, port, user, password, database]) {
  const connect = () => mysql.createConnection({ host, port, user, password, database, timezone: 'Z', multipleStatements: true });
  const [a, b] = [await connect(), await connect()];

  const item = { name: "it's 😀", price: '1.50', weight: 0.25, made: new Date('2027-02-03T04:05:06.789Z'), data: Buffer.from([0, 255]) };
  const insert = 'INSERT INTO items (name, price, weight, made, data) VALUES (?, ?, ?, ?, ?)';
  assert.equal((await a.execute(insert, Object.values(item)))[0].insertId, 1);
  assert.equal((await a.query(insert, ['other', null, null, null, null]))[0].insertId, 2);
  await assert.rejects(a.execute(insert, Object.values(item)), { code: 'ER_DUP_ENTRY' });
  for (const how of ['query', 'execute']) {
    assert.deepEqual((await a[how]('SELECT * FROM items WHERE id = ?', [1]))[0], [{ id: 1, ...item, stock: 0 }]);
  }
  const [update] = await a.query('UPDATE items SET stock = id - 1');
  assert.deepEqual([update.affectedRows, update.changedRows], [2, 1]);
  assert.deepEqual((await a.query('SELECT 1 AS x; SELECT 2 AS y'))[0], [[{ x: 1 }], [{ y: 2 }]]);

  const take = (client, id) => client.execute('UPDATE items SET stock = stock + 1 WHERE id = ?', [id]).then(() => 'done', (error) => error.code);
  await a.beginTransaction();
  await b.beginTransaction();
  await take(a, 1);
  await take(b, 2);
  assert.deepEqual((await Promise.all([take(a, 2), take(b, 1)])).sort(), ['ER_LOCK_DEADLOCK', 'done']);

  await a.changeUser({ user, password, database }); // which rolls back, as a pool expects
  await b.changeUser({ user, password, database });
  assert.deepEqual((await a.query('SELECT SUM(stock) AS total FROM items FOR UPDATE'))[0], [{ total: '1' }]);
  await Promise.all([a.end(), b.end()]);
  console.log('ok');
}

main(process.argv.slice(2));
