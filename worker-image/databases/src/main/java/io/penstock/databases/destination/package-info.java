/** What a job knows of its destination tables, and how it may write to them. */
@NullMarked
package io.penstock.databases.destination;

import org.jspecify.annotations.NullMarked;
