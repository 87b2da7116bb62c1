package main

func Example() {
	show("")
	// Output:
	// 1   no lock                          none                        oversells
	// 2   lock in the process              one instance                safe, 1 at work at once
	// 3   lock in the process              two instances               oversells
	// 4   Redis SETNX, then EXPIRE         crash between               hangs
	// 5   Redis SET NX EX                  crash after it              safe, 1 at work at once
	// 6   Redis, plain DEL                 stall before release        oversells
	// 7   Redis, DEL if still mine         stall before release        safe, 1 at work at once
	// 8   Redis lease                      work outlasts it            oversells
	// 9   Redis with a watchdog            work outlasts the lease     safe, 1 at work at once
	// 10  Redis with a watchdog            stall, of the watchdog too  oversells
	// 11  Redis lease                      failover                    oversells
	// 12  Redis, one key for all           two items                   safe, 1 at work at once
	// 13  Redis, a key for each row        two items, or segments      safe, 2 at work at once
	// 14  Redis, a key for each segment    one row for both            oversells
	// 15  Redlock                          a server goes down          safe, 1 at work at once
	// 16  Redlock                          a server restarts empty     oversells
	// 17  Redlock                          stall                       oversells
	// 18  ZooKeeper                        crash                       safe, 1 at work at once
	// 19  ZooKeeper                        stall                       oversells
	// 20  ZooKeeper, with a fencing token  stall                       safe, 2 at work at once
	// 21  a unique row                     stall                       safe, 1 at work at once
	// 22  FOR UPDATE                       stall                       safe, 1 at work at once
	// 23  GET_LOCK                         stall                       safe, 1 at work at once
	// 24  one atomic UPDATE                none                        safe, 2 at work at once
}
