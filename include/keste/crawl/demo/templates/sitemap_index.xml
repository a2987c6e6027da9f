<?xml version="1.0" encoding="UTF-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for moment in changed %}
<sitemap><loc>{{ root }}/sitemap-{{ loop.index0 }}.xml.gz</loc><lastmod>{{ moment.isoformat() }}</lastmod></sitemap>
{% endfor %}
</sitemapindex>
