/** Pure decisions about a run: which columns go where, and how the rows are sliced. */
@NullMarked
package io.penstock.engine.plan;

import org.jspecify.annotations.NullMarked;
