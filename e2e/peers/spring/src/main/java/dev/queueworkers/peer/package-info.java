/** A consumer that the benchmarks run beside the runtime. */
@NullMarked
package dev.queueworkers.peer;

import org.jspecify.annotations.NullMarked;
