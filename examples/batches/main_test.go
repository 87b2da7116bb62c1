package main

func Example() {
	main()
	// Output:
	// 200 rows at a time: at most 200 row locks, and 100% of the orders out of reach
	//  50 rows at a time: at most  50 row locks, and  25% of the orders out of reach
	//  10 rows at a time: at most  10 row locks, and   5% of the orders out of reach
}
