/** An embedded cluster: the real operator and real worker processes, on a mock API server. */
@NullMarked
package io.penstock.playground;

import org.jspecify.annotations.NullMarked;
