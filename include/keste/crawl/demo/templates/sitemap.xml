<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>{{ root }}/about</loc></url>
{% for story in stories %}
<url><loc>{{ root }}/news/{{ story.slug }}</loc><lastmod>{{ (story.modified or story.published).isoformat() }}</lastmod></url>
{% endfor %}
</urlset>
