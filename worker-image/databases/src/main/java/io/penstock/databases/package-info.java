/** What a job says about a database end. */
@NullMarked
package io.penstock.databases;

import org.jspecify.annotations.NullMarked;
