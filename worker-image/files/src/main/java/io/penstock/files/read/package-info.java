/** Files as a source. */
@NullMarked
package io.penstock.files.read;

import org.jspecify.annotations.NullMarked;
