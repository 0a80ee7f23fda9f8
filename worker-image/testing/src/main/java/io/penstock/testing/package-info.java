/** Throwaway database servers, and a proxy that delays and breaks connections. */
@NullMarked
package io.penstock.testing;

import org.jspecify.annotations.NullMarked;
