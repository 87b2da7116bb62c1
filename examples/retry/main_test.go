package main

func Example() {
	main()
	// Output:
	// Repeating the statement:
	//   B gets ERROR 1213 (40001): Deadlock found when trying to get lock; try restarting transaction
	//   the bank began with 200, and has 230
	// Repeating the transaction:
	//   B gets ERROR 1213 (40001): Deadlock found when trying to get lock; try restarting transaction
	//   the bank began with 200, and has 200
}
