package main

func Example() {
	main()
	// Output:
	// # is a locked row, ~ a gap        1  2  3  4  5  6  7  8  9 10 11 12
	// id = 6                            .  .  o  .  .  #  .  .  o  .  .  .
	// id = 7                            .  .  o  .  .  o  ~  ~  o  .  .  .
	// id >= 3 AND id < 8                .  .  #  ~  ~  #  ~  ~  o  .  .  .
	// id > 7                            .  .  o  .  .  o  ~  ~  #  ~  ~  ~
	// id > 7 in READ COMMITTED          .  .  o  .  .  o  .  .  #  .  .  .
}
