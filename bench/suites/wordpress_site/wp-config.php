<?php
$table_prefix = 'wp_';
$url = file_get_contents(dirname(__DIR__) . '/url');
foreach (['DB_NAME' => 'club', 'DB_USER' => 'root', 'DB_PASSWORD' => '', 'DB_HOST' => 'localhost:' . dirname(__DIR__) . '/db.sock',
    'WP_HOME' => $url, 'WP_SITEURL' => $url, 'WP_HTTP_BLOCK_EXTERNAL' => true, 'DISABLE_WP_CRON' => true, 'DISALLOW_FILE_MODS' => true,
    'AUTOMATIC_UPDATER_DISABLED' => true] as $name => $value) define($name, $value);
require ABSPATH . 'wp-settings.php';
