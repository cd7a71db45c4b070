<?php
// Installs a new site with the content that it is given, if any, and prints what is stored.
if (PHP_SAPI !== 'cli') exit;
if ($given = json_decode($argv[1], true)) define('WP_INSTALLING', true);
require 'wp-load.php';
if ($given) {
    function wp_install_defaults() { wp_insert_term('Uncategorized', 'category'); }
    require 'wp-admin/includes/upgrade.php';
    foreach ($wpdb->get_col('SHOW TABLES') as $table) $wpdb->query("DROP TABLE $table");
    wp_install('Valley Walkers', 'admin', 'admin@club.example.test', false, '', $given['token']);
    foreach (['token' => $given['token'], 'show_avatars' => 0, 'permalink_structure' => ''] as $name => $value) update_option($name, $value);
    switch_theme('twentytwentyone');
    update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => date('c')]);
    foreach ($given['users'] as $user) wp_insert_user($user + ['user_pass' => wp_generate_password()]);
    foreach ($given['posts'] as $n => $post) {
        $id = wp_insert_post($post + ['post_status' => 'publish', 'post_author' => 1, 'post_date' => date('Y-m-d', time() - 86400 * ($n + 2))]);
        if ($comment = $given['comments'][$n] ?? null) wp_insert_comment($comment + ['comment_post_ID' => $id, 'comment_approved' => 0]);
    }
}
$text = fn($html) => rtrim(trim(strip_tags($html)), '.');
foreach ($wpdb->get_results("SELECT * FROM wp_posts WHERE post_type IN ('post', 'page') AND post_status != 'auto-draft'") as $p)
    $all['posts'][$text($p->post_title)][] = ['text' => $text($p->post_content), 'status' => $p->post_status, 'type' => $p->post_type,
        'comments' => $p->comment_status, 'sticky' => is_sticky($p->ID), 'tags' => wp_get_post_tags($p->ID, ['fields' => 'names'])];
foreach (get_terms(['taxonomy' => ['category', 'post_tag'], 'hide_empty' => false]) as $t)
    $all[$t->taxonomy][$t->name][] = ['slug' => $t->slug, 'text' => $text($t->description), 'parent' => $t->parent];
foreach (get_users() as $u) $all['users'][$u->user_login][] = ['email' => $u->user_email, 'roles' => $u->roles];
foreach ($wpdb->get_results('SELECT * FROM wp_comments') as $c) $all['comments'][$c->comment_author][] = ['status' => $c->comment_approved,
    'text' => $text($c->comment_content), 'to' => $c->comment_parent ? get_comment($c->comment_parent)->comment_author : null];
foreach (explode(' ', 'blogname blogdescription start_of_week users_can_register default_role date_format time_format posts_per_page
    blog_public show_on_front stylesheet') as $name) $all['options'][trim($name)] = $text((string) get_option(trim($name)));
echo json_encode($all);
