package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import org.apache.hadoop.metrics2.lib.MetricsRegistry;
import org.apache.hadoop.metrics2.lib.MutableGaugeInt;
import org.apache.hadoop.metrics2.lib.MutableGaugeLong;
import org.apache.hadoop.metrics2.lib.MutableRate;

/**
 * Makes the login metrics directly. Registering them starts a metrics system, by reflection, that
 * nothing in a driver or a task publishes.
 */
@Patch("org.apache.hadoop.security.UserGroupInformation$UgiMetrics")
@SuppressWarnings("NullAway.Init")
final class UgiMetricsPatch {
  @Patch.Existing MetricsRegistry registry;
  @Patch.Existing MutableRate loginSuccess;
  @Patch.Existing MutableRate loginFailure;
  @Patch.Existing MutableRate getGroups;
  @Patch.Existing MutableGaugeLong renewalFailuresTotal;
  @Patch.Existing MutableGaugeInt renewalFailures;

  @Patch.Replace
  static UgiMetricsPatch create() {
    UgiMetricsPatch metrics = new UgiMetricsPatch();
    MetricsRegistry registry = metrics.registry;
    metrics.loginSuccess = registry.newRate("LoginSuccess");
    metrics.loginFailure = registry.newRate("LoginFailure");
    metrics.getGroups = registry.newRate("GetGroups");
    metrics.renewalFailuresTotal = registry.newGauge("RenewalFailuresTotal", "Since start", 0L);
    metrics.renewalFailures = registry.newGauge("RenewalFailures", "Since the last login", 0);
    return metrics;
  }
}
