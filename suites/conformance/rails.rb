#!/usr/bin/env ruby
# Stands in for GitLab's Rails application, whose image cannot be had. It takes `runner CODE` and the Rake tasks of a
# backup, and does their work with psql, pg_dump and git. Gitaly is the folder of bare repositories in REPOSITORIES.
require 'fileutils'
require 'open3'
require 'yaml'

CONFIG = ENV.fetch('CONFIG_DIRECTORY')
BACKUPS = File.expand_path('../tmp/backups', CONFIG)

database = YAML.load_file("#{CONFIG}/database.yml").dig('production', 'main')
{ PGHOST: 'host', PGPORT: 'port', PGUSER: 'username', PGPASSWORD: 'password', PGDATABASE: 'database' }
  .each { |variable, key| ENV[variable.to_s] = database[key]&.to_s }

def run(*command)
  printed, status = Open3.capture2(*command, binmode: true)
  status.success? ? printed : abort("#{command.first} failed")
end

module ApplicationRecord
  def self.connection = self
  def self.select_rows(sql) = run('psql', '-XAtF', "\t", '-c', sql).lines(chomp: true).map { |row| row.split("\t") }
end

module ActiveRecord
  module Migrator
    def self.current_version = 1
  end
end

case ARGV.last
when 'gitlab:backup:db:create'
  FileUtils.mkdir_p("#{BACKUPS}/db")
  run('pg_dump', '--clean', '--if-exists', '--compress=1', "--file=#{BACKUPS}/db/database.sql.gz")
when 'gitlab:backup:repo:create'
  Dir.glob('*.git', base: ENV.fetch('REPOSITORIES')).each do |name|
    FileUtils.mkdir_p("#{BACKUPS}/repositories/#{name}")
    bundle = "#{BACKUPS}/repositories/#{name}/001.bundle"
    run('git', "--git-dir=#{ENV.fetch('REPOSITORIES')}/#{name}", 'bundle', 'create', '--quiet', bundle, '--all')
  end
else
  ARGV[-2] == 'runner' ? eval(ARGV.last) : abort("Nothing stands in for #{ARGV.join(' ')}.")
end
