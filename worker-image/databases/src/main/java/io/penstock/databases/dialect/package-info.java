/** All that differs between SQL databases, which is what a new one implements. */
@NullMarked
package io.penstock.databases.dialect;

import org.jspecify.annotations.NullMarked;
