package io.penstock.operator.app;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts the operator's requests to the API server. */
record RequestCounter(MeterRegistry registry) implements Interceptor {
  /** The group is the kind's plural. */
  private static final Pattern PATH =
      Pattern.compile(".*?/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/[^/]+(?=/))?/([^/]+).*");

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    Matcher path = PATH.matcher(request.uri().getPath());
    Counter.builder("penstock.operator.api.requests")
        .description("Requests to the API server")
        .tags("method", request.method(), "resource", path.matches() ? path.group(1) : "other")
        .register(registry)
        .increment();
  }
}
