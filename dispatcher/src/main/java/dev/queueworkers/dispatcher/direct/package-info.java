/** Makes the frequent SQS calls without the SDK's request pipeline. Use it through {@code RegionalSqs}. */
@NullMarked
package dev.queueworkers.dispatcher.direct;

import org.jspecify.annotations.NullMarked;
