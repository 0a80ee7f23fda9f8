/** Files as an end of a copy: any store with any format. */
@NullMarked
package io.penstock.files;

import org.jspecify.annotations.NullMarked;
