/** What follows a load: keys, indexes, sequences and statistics. */
@NullMarked
package io.penstock.databases.completion;

import org.jspecify.annotations.NullMarked;
