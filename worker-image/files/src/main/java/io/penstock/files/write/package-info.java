/** A folder as a destination. */
@NullMarked
package io.penstock.files.write;

import org.jspecify.annotations.NullMarked;
