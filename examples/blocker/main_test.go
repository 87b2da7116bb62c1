package main

func Example() {
	main()
	// Output:
	// Checkout waits for Forgotten
	// Report waits for Checkout
	// At the head is Forgotten with the query NULL
	// After KILL QUERY Checkout is waiting
	// After KILL Checkout is done
	// After its COMMIT Report is done
}
