/** What limits, measures and stops the threads of a worker. */
@NullMarked
package io.penstock.engine.runtime;

import org.jspecify.annotations.NullMarked;
