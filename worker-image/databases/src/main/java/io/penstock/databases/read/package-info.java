/** A database as a source. */
@NullMarked
package io.penstock.databases.read;

import org.jspecify.annotations.NullMarked;
