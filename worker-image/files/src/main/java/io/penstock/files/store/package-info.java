/** The places that hold files, and the connections to them. */
@NullMarked
package io.penstock.files.store;

import org.jspecify.annotations.NullMarked;
