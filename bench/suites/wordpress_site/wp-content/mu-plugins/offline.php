<?php
// Neither the server nor its pages may reach anything else.
add_filter('pre_http_request', fn() => new WP_Error('offline', 'Offline'));
add_filter('pre_wp_mail', '__return_true');
header("Content-Security-Policy: default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:");
add_action('wp_dashboard_setup', fn() => remove_meta_box('dashboard_primary', 'dashboard', 'side'));
add_action('admin_init', function () { foreach (['core', 'plugins', 'themes'] as $n) remove_action('admin_init', "_maybe_update_$n"); }, 0);
