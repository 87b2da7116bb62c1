package main

func Example() {
	main()
	// Output:
	// Table locks. IS and IX only announce row locks, so they never wait for each other.
	// wanted \ held  IS     IX     S      X      AUTO_INC
	// IS             .      .      .      waits  .
	// IX             .      .      waits  waits  .
	// S              .      waits  .      waits  waits
	// X              waits  waits  waits  waits  waits
	// AUTO_INC       .      .      waits  waits  waits
	//
	// Locks on one record, unless both are shared. A gap lock never waits, and nothing waits for an insert intention.
	// wanted \ held     record  gap    next-key  insert intention
	// record            waits   .      waits     .
	// gap               .       .      .         .
	// next-key          waits   .      waits     .
	// insert intention  .       waits  waits     .
	//
	// Metadata locks: of a read, a write, a running ALTER, and the start and end of one.
	// wanted \ held      SHARED_READ  SHARED_WRITE  SHARED_UPGRADABLE  EXCLUSIVE
	// SHARED_READ        .            .             .                  waits
	// SHARED_WRITE       .            .             .                  waits
	// SHARED_UPGRADABLE  .            .             waits              waits
	// EXCLUSIVE          waits        waits         waits              waits
}
