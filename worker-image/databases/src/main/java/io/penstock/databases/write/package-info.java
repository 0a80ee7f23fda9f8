/** A database as a destination. */
@NullMarked
package io.penstock.databases.write;

import org.jspecify.annotations.NullMarked;
