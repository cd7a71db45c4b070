<?php
// A trial starts here, to be signed in.
require 'wp-load.php';
if ($_GET['token'] === get_option('token')) wp_set_auth_cookie(1);
wp_redirect(admin_url());
