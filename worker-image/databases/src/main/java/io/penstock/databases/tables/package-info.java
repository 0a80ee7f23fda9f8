/** Finding and creating a destination's tables, and a user's statements on them. */
@NullMarked
package io.penstock.databases.tables;

import org.jspecify.annotations.NullMarked;
