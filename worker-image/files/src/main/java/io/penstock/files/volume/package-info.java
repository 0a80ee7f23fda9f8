/** A folder of the file system. */
@NullMarked
package io.penstock.files.volume;

import org.jspecify.annotations.NullMarked;
