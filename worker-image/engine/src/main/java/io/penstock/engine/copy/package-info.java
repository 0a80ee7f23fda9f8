/** The loop that claims slices, and reads, converts, writes and rejects their rows. */
@NullMarked
package io.penstock.engine.copy;

import org.jspecify.annotations.NullMarked;
